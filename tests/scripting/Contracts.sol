// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

contract Token {
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 value);
    error TooLittle(uint256 has, uint256 needs);

    constructor(uint256 supply) {
        balanceOf[msg.sender] = supply;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[to] += amount;
        debit(amount);
        emit Transfer(msg.sender, to, amount);
        return true;
    }

    function debit(uint256 amount) private {
        uint256 has = balanceOf[msg.sender];
        if (has < amount) revert TooLittle(has, amount);
        balanceOf[msg.sender] = has - amount;
    }
}

library Doubling {
    function twice(uint256 n) external pure returns (uint256) {
        return 2 * n;
    }
}

library Maths {
    function fourTimes(uint256 n) external pure returns (uint256) {
        return Doubling.twice(Doubling.twice(n));
    }
}

contract Shop {
    struct Order {
        address buyer;
        uint256[] amounts;
    }

    constructor(bool opens) payable {
        require(opens, "closed");
    }

    function price(uint256 n) external pure returns (uint256) {
        return Maths.fourTimes(n);
    }

    function echo(Order calldata order) external pure returns (Order memory, uint256) {
        return (order, order.amounts.length);
    }

    function kind(uint256) external pure returns (string memory) {
        return "number";
    }

    function kind(uint8) external pure returns (string memory) {
        return "small";
    }

    function kind(address) external pure returns (string memory) {
        return "address";
    }

    function kind(bool, bytes calldata) external pure returns (string memory) {
        return "two";
    }

    function when() external view returns (uint256, uint256) {
        return (block.timestamp, block.number);
    }
}
