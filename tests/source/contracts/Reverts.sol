// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

// A line that begins with //> is a failing call: see tests/source/failing_calls.py.

error Free(uint256 given);

function freeCheck(uint256 x) pure returns (uint256) {
    if (x > 3) revert Free(x);
    return x;
}

//> Requires.three(uint256) 1
//> Requires.three(uint256) 2
//> Requires.three(uint256) 3
//> Requires.bare(uint256) 1
//> Requires.bare(uint256) 2
//> Requires.bare(uint256) 3
//> Requires.same(uint256) 1
//> Requires.same(uint256) 2
//> Requires.plain()
//> Requires.wrapped(uint256) 1
//> Requires.custom(uint256) 1
//> Requires.custom(uint256) 2
//> Requires.custom(uint256) 3
//> Requires.custom(uint256) 4
//> Requires.inAssembly(uint256) 1
//> Requires.inAssembly(uint256) 2
//> Requires.inAssembly(uint256) 3
//> Requires.inLoop(uint256) 3
contract Requires {
    error TooSmall(uint256 given, uint256 least);
    error Nothing();

    uint256 public total;

    function three(uint256 x) external {
        require(x != 1, "one");
        require(x != 2, "two");
        total += x;
        require(x != 3, "three");
    }

    function bare(uint256 x) external {
        require(x != 1);
        require(x != 2);
        total += x;
        require(x != 3);
    }

    function same(uint256 x) external {
        require(x != 1, "the same words");
        total += x;
        require(x != 2, "the same words");
    }

    function plain() external pure {
        revert("always");
    }

    function wrapped(uint256 x) external view {
        require(
            x > 5 &&
                total == 0,
            "on several lines"
        );
    }

    function custom(uint256 x) external pure {
        if (x == 1) revert TooSmall(x, 10);
        if (x == 2) {
            revert Nothing();
        }
        require(x != 3, TooSmall(x, 4));
        freeCheck(x);
    }

    function inAssembly(uint256 x) external pure {
        assembly {
            function stop_here(code) {
                mstore(0, code)
                revert(0, 32)
            }
            if eq(x, 1) {
                revert(0, 0)
            }
            if eq(x, 2) {
                invalid()
            }
            stop_here(x)
        }
    }

    function inLoop(uint256 n) external {
        for (uint256 i = 0; i < 10; i++) {
            total += i;
            require(i < n, "far enough");
        }
    }
}

//> Panics.sums(uint256) 1
//> Panics.sums(uint256) 2
//> Panics.sums(uint256) 3
//> Panics.divides(uint256) 0
//> Panics.remainder(uint256) 0
//> Panics.asserts(uint256) 1
//> Panics.asserts(uint256) 2
//> Panics.converts(uint256) 7
//> Panics.pops()
//> Panics.indexes(uint256) 1
//> Panics.indexes(uint256) 2
//> Panics.allocates(uint256) 0xffffffffffffffffff
//> Panics.callsNothing()
//> Panics.deep(uint256) 0
//> Panics.list(uint256) 4
contract Panics {
    enum Colour { Red, Green }

    uint256[] public list;
    uint256 big = type(uint256).max;
    uint8 small = 200;

    function sums(uint256 x) external {
        if (x == 1) {
            big += x;
        }
        if (x == 2) {
            big = x - 3;
        }
        small *= uint8(x);
    }

    function divides(uint256 x) external view returns (uint256) {
        return big / x;
    }

    function remainder(uint256 x) external view returns (uint256) {
        uint256 half = big / 2;
        return half % x;
    }

    function asserts(uint256 x) external pure {
        assert(x != 1);
        assert(x != 2);
    }

    function converts(uint256 x) external pure returns (Colour) {
        return Colour(x);
    }

    function pops() external {
        list.pop();
    }

    function indexes(uint256 x) external view returns (uint256) {
        uint256[] memory own = new uint256[](2);
        uint256 first = own[x];
        return first + list[x];
    }

    function allocates(uint256 x) external pure returns (uint256) {
        uint256[] memory own = new uint256[](x);
        return own.length;
    }

    function callsNothing() external {
        function() internal nothing;
        nothing();
    }

    function deep(uint256 x) external pure returns (uint256) {
        return less(x) + 1;
    }

    function less(uint256 x) internal pure returns (uint256) {
        return x - 1;
    }
}

//> Nested.outer(uint256) 1
//> Nested.outer(uint256) 2
//> Nested.twice(uint256) 5
//> Nested.twice(uint256) 1
//> Nested.recurse(uint256) 3
//> Nested.pointer(uint256) 1
//> Nested.argument(uint256) 1
//> Nested.afterReturn(uint256) 9
//> Nested.afterStruct()
contract Nested {
    uint256 count;

    function outer(uint256 x) external {
        count++;
        middle(x);
    }

    function middle(uint256 x) public {
        require(x != 2, "middle");
        inner(x);
        count++;
    }

    function inner(uint256 x) private view returns (uint256) {
        require(x != 1, "inner");
        return count + x;
    }

    function twice(uint256 x) external view {
        inner(x);
        inner(x - 4);
    }

    function recurse(uint256 n) public returns (uint256) {
        if (n == 0) revert("the bottom");
        count += recurse(n - 1);
        return count;
    }

    function pointer(uint256 x) external view {
        function(uint256) internal view returns (uint256) chosen = inner;
        chosen(x);
    }

    function argument(uint256 x) external view {
        require(
            inner(x) > 0,
            "never"
        );
    }

    function afterReturn(uint256 x) external view {
        uint256 got = inner(x);
        require(got < 5, "after");
    }

    function afterStruct() external pure {
        require(pair()[0] > 0, "empty");
    }

    function pair() private pure returns (uint256[2] memory made) {}
}

//> Guarded.one(uint256) 1
//> Guarded.one(uint256) 9
//> Guarded.two(uint256) 1
//> Guarded.two(uint256) 2
//> Guarded.two(uint256) 3
//> Guarded.two(uint256) 9
//> Guarded.through(uint256) 1
//> Guarded.helped(uint256) 4
//> Guarded.helpedInside(uint256) 4
//> Guarded.overflows(uint256) 0
//> Guarded.inArgument(uint256) 4
contract Guarded {
    uint256 count;

    modifier not(uint256 x, uint256 banned) {
        require(x != banned, "banned");
        _;
    }

    modifier around(uint256 x) {
        require(x != 2, "before");
        _;
        require(x != 3, "after");
    }

    modifier checked(uint256 x) {
        check(x);
        _;
    }

    modifier lessOne(uint256 x) {
        count = x - 1;
        _;
    }

    function check(uint256 x) internal pure returns (uint256) {
        require(x != 4, "checked");
        return x;
    }

    function one(uint256 x) public not(x, 1) {
        count++;
        require(x != 9, "body");
    }

    function two(uint256 x)
        external
        not(x, 1)
        around(x)
    {
        count++;
        require(x != 9, "body");
    }

    function through(uint256 x) external around(x) {
        one(x);
    }

    function helped(uint256 x) public checked(x) {
        count++;
    }

    function helpedInside(uint256 x) external {
        helped(x);
    }

    function overflows(uint256 x) external lessOne(x) {}

    function inArgument(uint256 x)
        external
        not(check(x), 1)
    {
        count++;
    }
}

//> Strict.missing()
//> Strict.-
//> Strict.- value=1
//> Strict.takes(uint256) 1 value=1
//> Strict.takes(uint256)
//> Strict.flag(bool) 2
//> Strict.count() value=5
//> Strict.spin() gas=60000
//> Strict.stores() gas=2500
contract Strict {
    uint256 public count;

    function takes(uint256 x) external {
        count = x;
    }

    function flag(bool on) external {
        count = on ? 1 : 0;
    }

    function spin() external pure {
        while (true) {}
    }

    function stores() external {
        count = 5;
    }
}

//> Falls.missing()
//> Falls.missing() value=1
//> Falls.- value=1
contract Falls {
    fallback() external {
        revert("fallback");
    }
}

//> Receives.- value=1
//> Receives.- value=2
//> Receives.missing()
contract Receives {
    modifier odd() {
        require(msg.value % 2 == 1, "even");
        _;
    }

    receive() external payable odd {
        refuse();
    }

    function refuse() private pure {
        revert("no, thank you");
    }
}
