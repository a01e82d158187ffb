import pyvm


def show(debugger):
    print(debugger.position, debugger.pc, debugger.stack, debugger.gas, debugger.depth, end=" ")
    print(bytes(debugger.memory).hex(), debugger.storage, debugger.done)


debugger = pyvm.Debugger(
    "PUSH 3 PUSH 2 SUB DUP1 PUSH0 MSTORE PUSH 1 SSTORE PUSH 1 SLOAD", gas=50_000
)
while step := debugger.step():
    print(isinstance(step, pyvm.Step), step.pc, step.name, step.depth, step.popped, step.pushed)
    print(step.gas, [gas for gas, _ in step.charges], step.error, step.name in step.sentence)
    print(list(step.memory_read), len(step.memory_written), step.storage_read, step.storage_written)
show(debugger)
debugger.back()
show(debugger)
debugger.seek(2)
show(debugger)
debugger.seek(1000)
print(debugger.result.gas_used)

debugger = pyvm.Debugger("PUSH 3 loop: JUMPDEST PUSH 1 SWAP1 SUB DUP1 PUSH loop JUMPI")
debugger.breakpoints.add(5)
while debugger.run() is None:
    show(debugger)
debugger.seek(0)
debugger.breakpoints = {3}
debugger.run()
show(debugger)

CALLS_ITSELF = """
CALLDATASIZE PUSH end JUMPI
PUSH0 PUSH0 PUSH 1 PUSH0 PUSH0 ADDRESS GAS CALL
end: JUMPDEST
"""
debugger = pyvm.Debugger(CALLS_ITSELF, calldata=b"", value=0, gas=100_000, fork="prague")
debugger.seek(10)
debugger.step_over()
show(debugger)
debugger.seek(12)
show(debugger)
debugger.step_out()
show(debugger)
