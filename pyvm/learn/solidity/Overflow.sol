// 250 + 10 does not fit in a uint8.
pragma solidity ^0.8.0;

contract Overflow {
    function wrapping(uint8 a, uint8 b) external pure returns (uint8) {
        unchecked {
            return a + b;
        }
    }

    function checked(uint8 a, uint8 b) external pure returns (uint8) {
        return a + b;
    }
}
