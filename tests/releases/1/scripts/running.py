import pyvm

result = pyvm.run("PUSH0 CALLDATALOAD CALLVALUE ADD DUP1 PUSH 1 SSTORE", calldata=b"\1", value=2)
print(result.success, result.error, result.stack, result.storage)
print(result.gas_used, result.intrinsic_gas, result.refund, result.steps)

result = pyvm.run(bytes.fromhex("602a5f52600760205fa160205ff3"), gas=100_000, fork="cancun")
print(result.output.hex(), bytes(result.memory).hex())
print([(log.address, list(log.topics), log.data.hex()) for log in result.logs])

for code, options in [("5f5ffd", {}), ("5f", {"fork": "paris"}), ("5b5f56", {"gas": 100})]:
    result = pyvm.run(code, **options)
    print(result.success, bool(result.error), result.gas_used, result.steps)

print(pyvm.run("#code=34&value=7&gas=100&fork=berlin", value=8).stack)

try:
    pyvm.run("60zz")
except pyvm.InputError as error:
    print(isinstance(error, ValueError))

print(pyvm.assemble("PUSH1 3\nloop: JUMPDEST PUSH loop JUMP", fork="london").hex())
print([(one.pc, one.name, one.operand, one.raw) for one in pyvm.disassemble("60035f01")])
print(isinstance(pyvm.disassemble(b"\0")[0], pyvm.Instruction), isinstance(result, pyvm.Result))
