// Grand livre: 台帳 🧾
pragma solidity ^0.8.0;

contract Child {
    uint256 public immutable seed;

    constructor(uint256 given) {
        seed = given;
    }

    function twice() external view returns (uint256) {
        return seed * 2;
    }
}

contract Ledger {
    struct Entry {
        uint128 amount;
        uint64 since;
        address holder;
        uint256[] notes;
    }

    uint64 small;
    bool flag;
    uint256 total;
    mapping(address => uint256) balances;
    mapping(uint256 => mapping(address => Entry)) entries;
    uint256[] history;
    uint16[] packed;
    uint256[3] three;
    Entry[] queue;
    string title;
    mapping(string => uint256) byName;
    mapping(int8 => bool) signs;
    uint256 immutable limit;

    event Paid(address to, uint256 amount, uint256 total);

    constructor(uint256 most) {
        limit = most;
        small = 7;
    }

    modifier bounded(uint256 amount) {
        require(amount <= limit, unicode"trop élevé");
        _;
    }

    function pay(address to, uint256 amount) external bounded(amount) {
        /* é🧾 */ balances[to] += amount;
        total = grown(total, amount) + 1;
        emit Paid(
            to,
            amount,
            total
        );
    }

    function grown(uint256 old, uint256 by) internal pure returns (uint256) {
        return old + by;
    }

    function loop(uint256 times) external {
        for (uint256 i = 0; i < times; i++) {
            history.push(i + 1);
        }
    }

    function fill(address who) external {
        Entry storage entry = entries[4][who];
        entry.amount = 1;
        entry.holder = who;
        entry.notes.push(9);
        packed.push(1);
        three[2] = 1;
        queue.push();
        queue.push();
        queue[1].holder = who;
        title = "a title that is longer than the thirty-one bytes of one slot";
        byName["key"] = 1;
        signs[-3] = true;
    }

    function spawn() external returns (uint256) {
        Child child = new Child(21);
        uint256 doubled = child.twice();
        return doubled;
    }
}
