// The second transfer asks for too much, and reverts.
pragma solidity ^0.8.0;

contract Token {
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 amount);
    error TooLittle(uint256 balance, uint256 wanted);

    constructor(uint256 supply) {
        balanceOf[msg.sender] = supply;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        spend(msg.sender, amount);
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        return true;
    }

    function spend(address from, uint256 amount) private {
        uint256 balance = balanceOf[from];
        if (balance < amount) revert TooLittle(balance, amount);
        balanceOf[from] = balance - amount;
    }
}
