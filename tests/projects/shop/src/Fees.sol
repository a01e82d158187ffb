// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

library Fees {
    function on(uint256 amount) external pure returns (uint256) {
        return amount / 100;
    }
}
