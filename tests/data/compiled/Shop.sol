// SPDX-License-Identifier: MIT
pragma solidity >=0.4.24;

// “Prices” are in wei.
library Prices {
    function double(uint256 price) public pure returns (uint256) { return price * 2; }
}

interface Priced {
    function price() external view returns (uint256);
}

contract Till {
    function a() external pure returns (uint256) { return 1; }
    function b() external pure returns (uint256) { return 2; }
    function c() external pure returns (uint256) { return 3; }
    function d() external pure returns (uint256) { return 4; }
    function e() external pure returns (uint256) { return 5; }
    function balanceOf(address, uint256 id) external pure returns (uint256) { return id; }
    function is165(uint32 id) external pure returns (bool) { return id == 0x01ffc9a7; }
}

contract Shop {
    uint256 public price;
    function raise() external { price = Prices.double(price); }
}

contract Factory {
    function open() external returns (address) { return address(new Till()); }
}
