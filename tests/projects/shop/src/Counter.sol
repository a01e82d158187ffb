// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Counter {
    uint256 public count;

    function add(uint256 amount) external returns (uint256) {
        require(amount > 0, "nothing to add");
        return count += amount;
    }
}
