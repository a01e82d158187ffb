// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

interface Token {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface Pair {
    function token0() external view returns (Token);
    function getReserves() external view returns (uint112, uint112, uint32);
    function swap(uint256 out0, uint256 out1, address to, bytes calldata data) external;
}

/// What the test chain's transactions call.
contract Probe {
    event Saw(bytes32 value);

    uint256 public count;
    uint256 public unread = 77;

    function swap(Pair pair, uint256 amount) external {
        (uint256 reserve0, uint256 reserve1,) = pair.getReserves();
        pair.token0().transferFrom(msg.sender, address(pair), amount);
        pair.swap(0, amount * 997 * reserve1 / (reserve0 * 1000 + amount * 997), msg.sender, "");
    }

    function bump() external payable {
        emit Saw(bytes32(++count));
        emit Saw(bytes32(tx.gasprice));
        emit Saw(bytes32(block.coinbase.balance));
    }

    function pay(address payable to) external payable {
        to.transfer(msg.value);
    }

    function fail() external {
        count++;
        this.refuse();
    }

    function refuse() external pure {
        revert("not today");
    }

    function burn() external {
        while (true) count++;
    }

    function blobs() external {
        emit Saw(blobhash(0));
        emit Saw(bytes32(block.blobbasefee));
    }

    function history() external {
        read(0x0000F90827F1C53a10cb7A02335B175320002935, block.number - 1);
        emit Saw(blockhash(block.number - 2));
        emit Saw(bytes32(block.prevrandao));
    }

    function beaconRoot() external {
        read(0x000F3df6D732807Ef1319fB7B8bB8522d0Beac02, block.timestamp);
    }

    function read(address system, uint256 key) private {
        (bool ok, bytes memory value) = system.staticcall(abi.encode(key));
        require(ok);
        emit Saw(abi.decode(value, (bytes32)));
    }
}
