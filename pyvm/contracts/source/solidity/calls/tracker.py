"""The rules by which each telling instruction moves the stack of functions.

The source map marks the jumps into and out of functions. Modifiers, constructors and whatever the
optimiser has inlined are entered with no jump, and show only when one of their statements runs.
"""

from collections.abc import Sequence

from pyvm.contracts.source.solidity.calls.call_stack import Call, Jump, Stack, name_of
from pyvm.contracts.source.solidity.calls.inlining import (
    Link,
    calls_to,
    comes_next,
    may_follow,
)
from pyvm.contracts.source.solidity.calls.points import Check, Point
from pyvm.contracts.source.solidity.calls.settling import Settling
from pyvm.contracts.source.solidity.calls.stack_layout import Layout, placed, size_of
from pyvm.contracts.source.solidity.symbols import Function, Statement
from pyvm.contracts.source.tracker import Visit

_MOST_JUMPS = 32  # an optimiser may drop the mark of a jump back, and these would then pile up


class SolidityTracker(Settling):
    def enter(self) -> None:
        function = self.running[0].function
        begins = not (function and function.statements)
        if self.is_root:  # the dispatcher has yet to come to it
            self.visits.append(Visit(0, self.calls, begins))
        else:
            self.note(0, None, None, begins=begins)
        self.save()

    def follow(self, pcs: Sequence[int]) -> int:
        done = 0
        for pc in pcs:
            if point := self.jumping:
                self.offset, self.jumping = done - 1, None
                self._jump(point, pc)
            if self.callee or self.has_returned:
                break
            self.offset = done
            if self.is_certain:  # that holds for one instruction
                self.is_certain = False
                self.visits.append(Visit(done, self.calls))
            if self._is_weighed:
                self._weigh(pc)
            if point := self._points.by_pc[pc]:
                self._reach(point, pc)
                if point.event == "message":
                    self._settle_on(pc)
            if self._certainty and self.code.bytecode.name_at(pc).startswith("LOG"):
                self._confirm_own(pc, [])
            if self.code.is_plain and (opcode := self.code.bytecode.opcode_at(pc)):
                self.height += opcode.outputs - len(opcode.inputs)
            done += 1
        self.save()
        return done

    def resume(self, callee: Stack | None, is_worth_a_stop: bool) -> None:
        if callee:
            self.height += callee.height
            is_worth_a_stop = (
                bool(self.running[-1].statement) and not callee.calls[0].is_stepped_over
            )
        self.is_certain = False
        self.visits.append(Visit(0, self.calls, returns=is_worth_a_stop))
        self.save()

    def _reach(self, point: Point, pc: int) -> None:
        if point.statement and not (self.jumps and self.jumps[-1].is_helper):
            before, first = self.running[-1], len(self.visits)
            self._run_statement(point, point.statement)
            if not (self.code.contract or point.is_hint):
                self._judge(point, before, first)
            elif point.is_sure and not (point.is_own or self.code.is_via_ir):
                is_new = self.running[-1].statement is point.statement is not before.statement
                self.mark_guess(is_new or self.running[-1].is_guess, first)
        if point.event == "return":
            self._return(point)
        elif point.event in ("call", "placeholder"):
            self.jumping = point
        elif point.event == "epilogue" and point.function:
            self._finish(point.function)
        elif point.event == "deposit":  # it pays for all of the code, which is no one line's doing
            self.running[0] = self.running[0]._replace(layout=Layout())
            self.note(0, None, self.code.span, is_finished=True)

    def _judge(self, point: Point, before: Call, first_visit: int) -> None:
        """Mark a guess in merged code. Without symbols, there are no candidates to name."""
        statement = point.statement
        if self.running[-1].statement is statement:
            was_known = statement is before.statement and not before.is_guess
            is_inlined = any(one.is_guess for one in self.running[:-1])
            self.mark_guess(is_inlined or not (was_known or point.is_own), first_visit)
        elif statement and (point.is_own or not point.is_doomed):
            is_running = statement.function in (None, *(one.function for one in self.running))
            if point.is_doomed or not (point.is_sure and is_running):
                self.mark_guess(True, first_visit)

    def _run_statement(self, point: Point, statement: Statement) -> None:
        call = self.running[-1]
        if point.is_hint:
            if comes_next(call.function, call.statement, statement):
                self.begin(self.top, statement)
            return
        if statement is not call.statement:
            self._arrive(point, statement)
            if not point.event:
                return
            call = self.running[-1]
        site = call.site if statement is call.statement else None
        if site and point.span and site.line != point.span.line:
            self.note(self.top, statement, point.span)

    def _arrive(self, point: Point, statement: Statement) -> None:
        function, owner = statement.function, self.running[0].function
        if self._is_weighed and self.code.is_via_ir:
            evidence = self._witness.seeing(owner, self.evidence, statement)
            is_disputed = self.evidence.strays and self.evidence.statement is not statement
            if evidence.statement is statement and not is_disputed:
                self.go_to(evidence.paths, point.span)
            return
        for index, call in self.innermost_first():
            if call.is_modifier and call.is_finished:  # the same one may have been used twice
                continue
            if call.function is function or (not function and self.is_root and index == 0):
                if statement is call.statement:
                    self.note(index, statement, point.span, returns=True)
                elif may_follow(point, statement, call.statement):
                    self.begin(index, statement)
                return
        if not (function and point.may_begin):
            return
        is_it = {statement}.__contains__
        if paths := self._possible(is_it):
            self.go_to(paths, point.span)
        elif self._is_weighed and not self._witness.reachable(owner, self.evidence, is_it):
            return
        elif (entered := self._inline(statement)) is not None:
            self.begin(entered, statement)

    def _inline(self, statement: Statement) -> int | None:
        """Enter a function with no jump, unless nothing that is running could have called it."""
        code, function = self.code, statement.function
        assert function is not None
        if function.kind == "constructor" and code.is_creation:
            return self.call(0, [(None, function)])
        if self._adopt(function):
            return 0
        is_direct = function.kind == "modifier" and (code.is_plain or not code.contract)
        if is_direct and (owner := self._modified_by(function, statement)) is not None:
            return self.call(owner, [(None, function)])
        index, chain = self._chain(function)
        if chain and not code.contract:
            self.running[index] = self.running[index]._replace(is_guess=True)
        return self.call(index, chain) if chain else None

    def _modified_by(self, modifier: Function, statement: Statement) -> int | None:
        """Find a modifier's function. A base's constructor may have ended without a sign."""
        calls = [(at, one) for at, one in self.innermost_first() if not one.is_modifier]
        earlier = modifier.statements[: modifier.statements.index(statement)]
        may_follow_body = self.code.is_plain or any(one.kind == "placeholder" for one in earlier)
        for index, call in calls:
            is_in_body = call.statement and not call.statement.kind.endswith("arguments")
            is_named = call.function and modifier.name in call.function.modifiers
            if is_named and (may_follow_body or not is_in_body):
                return index
        is_inlined = not self.code.is_plain and self._chain(modifier)[1]
        return None if is_inlined else calls[0][0] if calls else 0

    def _adopt(self, function: Function) -> bool:
        """Take a function for the entry point. Without symbols, that shows only when it runs."""
        root = self.running[0]
        if root.function or root.is_entered or root.has_begun or function.kind == "modifier":
            return False
        if root.name not in (None, name_of(function)):
            return False
        self.running[0] = root._replace(function=function, name=name_of(function))
        return True

    def _chain(self, callee: Function) -> tuple[int, list[Link] | None]:
        for index, call in self.innermost_first():
            if chain := calls_to(self.code, call.function, call.statement, callee):
                return index, chain
        return self.top, None

    def _jump(self, point: Point, pc: int) -> None:
        target, origin = self.code.spans.get(pc), tuple(self.running)
        function = self.code.function_at(target)
        if function and function.span == target and function.kind != "modifier":
            meant = self._meant(point, function)
            index, chain = self._calls_by(point, meant)
            if chain:
                callee = self.running.pop(self.call(index, chain))
                self._leave_for(callee, point, function)
                return
        if not self.code.is_plain:
            is_helper = origin[-1].statement is not None and function is None
            is_nested = bool(self.jumps and self.jumps[-1].is_helper)
            kept = self.check if point.is_doomed or is_nested else None
            jump = Jump(origin, is_helper, self._is_sure(point), kept)
            self.jumps, self.check = [*self.jumps[-_MOST_JUMPS:], jump], kept
            if self._certainty and point.statement and point.is_own and not is_nested:
                self.check = Check(point.statement)

    def _meant(self, jump: Point, target: Function) -> Function:
        """Give the function that a jump calls, which is its target or a twin of that."""
        twins = self._witness.twins.of(target) if self.code.contract else []
        if not twins:
            return target
        statement = jump.statement or self.running[-1].statement
        called = (one for one in (target, *twins) if statement and one.name in statement.calls)
        near = (one for one in (target, *twins) if self._chain(one)[1])
        return next(called, None) or next(near, target)

    def _leave_for(self, callee: Call, jump: Point, target: Function) -> None:
        """Settle on the statement that calls, and begin the callee's own stack."""
        function = callee.function
        is_guess = self._settle_call(jump, target, function)
        if self._is_weighed and function:
            self.evidence = self.evidence._replace(called=self.evidence.called | {function})
        size = size_of(target.parameters) * self.code.is_plain
        self.height = self.callee_base = self.height - size
        self.check, runs_as = None, None if function is target else target
        first = self._with_arguments(callee, 0)
        self.callee = Stack((first,), height=size, runs_as=runs_as, is_guess=is_guess)

    def _calls_by(self, point: Point, function: Function) -> tuple[int, list[Link] | None]:
        """Give no chain if the jump only goes on with a function, as the dispatcher's does."""
        code, top, call = self.code, self.top, self.running[-1]
        if call.statement is None and (self._adopt(function) or call.function is function):
            if not call.is_entered:
                first = self.height - size_of(function.parameters)
                self.running[top] = self._with_arguments(self.running[top], first)
                self.note(top, None, None, ahead=1)
            return top, None
        if point.event == "placeholder" or function.kind == "constructor":
            return top, None
        if code.is_plain or not code.contract:
            return top, [(call.statement, function)] if call.statement else None
        is_running = any(one.function is function for one in self.running)
        if call.is_modifier and point.statement is None and is_running:
            return top, None
        return self._chain(function)

    def _with_arguments(self, call: Call, first: int) -> Call:
        """Via IR, the optimiser drops and reorders arguments."""
        if not self.code.contract or self.code.is_via_ir:
            return call
        layout = placed(call.function, first) if self.code.is_plain and call.function else Layout()
        return call._replace(has_arguments=True, layout=layout)

    def _return(self, point: Point) -> None:
        if self.code.is_plain:  # only the source's own functions are tracked
            if point.function is None or point.span != point.function.span:
                return
            self._finish(point.function)
        if not self.jumps:
            self.has_returned = not self.is_root
            return
        origin, *_, self.check = self.jumps.pop()
        if len(self.running) > len(origin) and origin[-1].statement:
            for index, (then, now) in enumerate(zip(origin, self.running, strict=False)):
                is_same = now.function is then.function
                self.running[index] = then._replace(furthest=now.furthest) if is_same else then
            self.note(len(origin) - 1, origin[-1].statement, origin[-1].site, ahead=1, returns=True)

    def _finish(self, function: Function) -> None:
        """Go to a function's closing brace, while its results are still in their places."""
        for index, call in self.innermost_first():
            if call.function is function and call.has_begun and not call.is_finished:
                text = self.code.files[function.span.file].text
                brace = text.span(function.span.end - 1, function.span.end)
                self.note(index, None, brace, begins=bool(function.returns), is_finished=True)
