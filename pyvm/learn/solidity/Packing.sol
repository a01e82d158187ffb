// Both functions store the same three numbers. Compare their gas in the list.
pragma solidity ^0.8.0;

contract Packing {
    // These share slot 0.
    uint64 a;
    uint64 b;
    uint128 c;

    // These take a slot each.
    uint256 x;
    uint256 y;
    uint256 z;

    function packed() external {
        a = 1;
        b = 2;
        c = 3;
    }

    function spread() external {
        x = 1;
        y = 2;
        z = 3;
    }
}
