total: public(uint256)
OWNER: immutable(address)
@deploy
def __init__(x: uint256):
    self.total = x
    OWNER = msg.sender
@external
def add(by: uint256) -> uint256:
    self.total += by
    return self.total
@external
@view
def owner() -> address:
    return OWNER
