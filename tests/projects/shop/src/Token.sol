// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {Fees} from "./Fees.sol";

contract Token is ERC20, Ownable {
    constructor() ERC20(unicode"Jeton é", "JET") Ownable(msg.sender) {
        _mint(msg.sender, 1000);
    }

    function pay(address to, uint256 amount) external {
        uint256 fee = Fees.on(amount);
        _transfer(msg.sender, to, amount - fee);
        _burn(msg.sender, fee);
    }
}
