// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

interface Vm {
    function warp(uint256) external;
}

contract Till {
    function count(uint256 coins) external pure returns (uint256) {
        uint256 counted = coins + 1;
        return counted;
    }
}

contract Shop {
    struct Order {
        uint64 size;
        bool paid;
        uint256[] parts;
    }

    uint8 day = 3;
    mapping(address => mapping(uint256 => Order)) orders;
    mapping(string => int256) stock;
    uint256 total;
    uint256 transient busy;
    Till immutable till = new Till();

    modifier open(uint8 until) {
        require(day < until, "closed");
        _;
    }

    function buy(address who, uint64 size) external open(5) {
        Order storage order = orders[who][7];
        order.size = size;
        order.parts.push(9);
        stock["tea"] = -4;
        busy = 1;
        uint256 price = priceOf(size);
        total = till.count(price);
        require(price < 100, "too dear");
    }

    function priceOf(uint256 size) internal returns (uint256 price) {
        for (uint256 i = 0; i < 3; i++) {
            price += size;
            total = price;
        }
        return price + 1;
    }

    function choose(uint256 x) external {
        if (x == 1) {
            total = 1;
            revert("same");
        }
        require(x != 2);
        total = x;
        if (x == 3) {
            revert("same");
        }
        require(x != 4);
    }

    function grind(uint256 rounds) external view {
        spin(rounds);
    }

    function spin(uint256 rounds) internal view {
        uint256 sum = day;
        for (uint256 round = 0; round < rounds; round++) {
            sum += round;
        }
        require(sum == 0, "tired");
    }

    function talk() external view {
        print(abi.encodeWithSignature("log(string,uint256,bool)", "%s of them", 5, true));
        print(abi.encodeWithSignature("log(uint)", 7));
        revert();
    }

    function print(bytes memory data) internal view {
        (bool ok, ) = 0x000000000000000000636F6e736F6c652e6c6f67.staticcall(data);
        ok;
    }

    function cheat() external {
        Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).warp(1);
    }
}
