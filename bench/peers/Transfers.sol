// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

contract Token is ERC20("Token", "TOKEN") {
    function mint(uint256 amount) external {
        _mint(msg.sender, amount);
    }
}

/// Pays 100 holders in turn, with one call to the token for each payment.
contract Payer {
    function pay(Token token, uint256 payments) external returns (uint256) {
        token.mint(payments * payments);
        for (uint256 i = 0; i < payments; i++) {
            require(token.transfer(address(uint160(0x1000 + (i % 100))), i));
        }
        return token.balanceOf(address(this));
    }
}
