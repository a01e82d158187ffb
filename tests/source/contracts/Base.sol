// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

// Ünïcödé — solc counts bytes, and people count characters.

library Inlined {
    function half(uint256 x) internal pure returns (uint256) {
        require(x % 2 == 0, "odd");
        return x / 2;
    }
}

//> Linked.third(uint256) 1
library Linked {
    function third(uint256 x) public pure returns (uint256) {
        require(x % 3 == 0, "no third");
        return Inlined.half(x) / 3;
    }
}

abstract contract Base {
    address immutable owner;
    uint256 level;

    modifier onlyOthers() {
        require(msg.sender != owner, "not the owner");
        _;
    }

    constructor(uint256 given) {
        owner = msg.sender;
        require(given != 1, "base");
        level = given;
    }

    function act(uint256 x) public virtual {
        require(x != 1, "act");
        hook(x);
    }

    function inherited(uint256 x) external {
        level -= x;
    }

    function hook(uint256 x) internal virtual;
}
