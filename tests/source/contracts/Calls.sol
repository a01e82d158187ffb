// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, Inlined, Linked} from "./Base.sol";

//> Child.act(uint256) 1
//> Child.act(uint256) 2
//> Child.inherited(uint256) 99
//> Child.inherited(uint256) 0 value=1
//> Child.guarded()
//> Child.halves(uint256) 3
//> Child.thirds(uint256) 4
//> Child.thirds(uint256) 3
contract Child is Base(5) {
    using Inlined for uint256;

    function act(uint256 x) public override {
        level++;
        super.act(x);
    }

    function hook(uint256 x) internal pure override {
        require(x != 2, "hook");
    }

    function guarded() external onlyOthers {
        level++;
    }

    function halves(uint256 x) external {
        level = x.half();
    }

    function thirds(uint256 x) external {
        level = Linked.third(x);
    }
}

//> new Built 1
//> new Built 2
//> new Built 3
//> new Built 4
//> new Built 5 value=1
//> new Built
contract Built is Base {
    modifier fine(uint256 x) {
        require(x != 4, "modifier");
        _;
    }

    constructor(uint256 x) Base(x) fine(x) {
        require(x != 2, "constructor");
        hook(x);
    }

    function hook(uint256 x) internal pure override {
        require(x != 3, "hook");
    }
}

//> new Initialised
contract Initialised {
    uint256 zero;
    uint256 ratio = divide(1);

    function divide(uint256 x) private view returns (uint256) {
        return x / zero;
    }
}

//> new Implicit
contract Implicit is Base(1) {
    function hook(uint256) internal override {}
}

contract Callee {
    error Refused(address who);

    uint256 public count;

    function run(uint256 x) external returns (uint256) {
        require(x != 1, "callee");
        if (x == 2) revert Refused(msg.sender);
        count = 10 / (x - 3);
        return count;
    }

    function silent() external {}

    function spin() external pure {
        while (true) {}
    }

    function writes() external {
        count++;
    }

    function back(Caller caller) external {
        caller.fails();
    }
}

interface Expected {
    function silent() external returns (uint256);
    function missing() external;
    function writes() external view;
    function run(uint256) external payable;
}

//> Caller.calls(uint256) 1
//> Caller.calls(uint256) 2
//> Caller.calls(uint256) 3
//> Caller.nobody()
//> Caller.nobodyReturns()
//> Caller.tooLittle()
//> Caller.missing()
//> Caller.pays() value=1
//> Caller.overpays()
//> Caller.transfers() value=1
//> Caller.starves()
//> Caller.viewWrites()
//> Caller.ignores()
//> Caller.bubbles()
//> Caller.catches(uint256) 1
//> Caller.catches(uint256) 2
//> Caller.afterSuccess()
//> Caller.reenters()
//> Caller.itself()
//> Caller.creates(uint256) 2
//> Caller.creates(uint256) 1
//> Caller.inModifier()
contract Caller {
    Callee immutable callee = new Callee();

    modifier calling() {
        callee.run(1);
        _;
    }

    function calls(uint256 x) external returns (uint256) {
        callee.run(5);
        return forward(x);
    }

    function forward(uint256 x) internal returns (uint256) {
        return callee.run(x);
    }

    function nobody() external {
        callee.silent();
        Callee(address(0xdead)).silent();
    }

    function nobodyReturns() external {
        Callee(address(0xdead)).run(1);
    }

    function tooLittle() external {
        Expected(address(callee)).silent();
    }

    function missing() external {
        Expected(address(callee)).missing();
    }

    function pays() external payable {
        Expected(address(callee)).run{value: 1}(5);
    }

    function overpays() external {
        Expected(address(callee)).run{value: 1 ether}(5);
    }

    function transfers() external payable {
        payable(address(callee)).transfer(1);
    }

    function starves() external view {
        callee.spin{gas: 5000}();
    }

    function viewWrites() external view {
        Expected(address(callee)).writes();
    }

    function ignores() external {
        (bool ok, ) = address(callee).call(abi.encodeCall(Callee.run, (1)));
        require(ok, "the call failed");
    }

    function bubbles() external {
        (bool ok, bytes memory data) = address(callee).call(abi.encodeCall(Callee.run, (1)));
        if (!ok) {
            assembly {
                revert(add(data, 32), mload(data))
            }
        }
    }

    function catches(uint256 x) external {
        try callee.run(x) {
            return;
        } catch Error(string memory) {
            revert("caught");
        }
    }

    function afterSuccess() external {
        uint256 got = callee.run(5);
        require(got == 0);
    }

    function reenters() external {
        callee.back(this);
    }

    function itself() external view {
        this.fails();
    }

    function fails() external pure {
        revert("fails");
    }

    function creates(uint256 x) external {
        new Built(x);
    }

    function inModifier() external calling {}
}

//> Proxy.run(uint256) 1
//> Proxy.run(uint256) 2
//> Proxy.run(uint256) 3
//> Proxy.missing()
contract Proxy {
    address immutable implementation = address(new Callee());

    fallback() external payable {
        delegate(implementation);
    }

    function delegate(address to) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), to, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            switch ok
            case 0 {
                revert(0, returndatasize())
            }
            default {
                return(0, returndatasize())
            }
        }
    }
}

//> Cloner.calls(uint256) 1
contract Cloner {
    Callee immutable clone;

    constructor() {
        bytes memory code = abi.encodePacked(
            hex"3d602d80600a3d3981f3363d3d373d3d3d363d73",
            new Callee(),
            hex"5af43d82803e903d91602b57fd5bf3"
        );
        Callee made;
        assembly {
            made := create(0, add(code, 32), mload(code))
        }
        clone = made;
    }

    function calls(uint256 x) external {
        clone.run(x);
    }
}
