import type { RunResult, StackTraceView } from "../engine/view";
import { Link } from "../ui/Button";
import { Decoded } from "./Decoded";
import { character, counted, grouped, pairs } from "./format";
import { verdictOf } from "./outcomes";
import { Panel } from "./Panel";
import type { PanelProps } from "./props";
import { StackTrace } from "./StackTrace";
import { Address, Bytes } from "./Word";
import "./outcome.css";

export function Result({ view, onMove }: PanelProps) {
  const result = view?.result;
  const verdict = result && verdictOf(result);
  const whose = view?.isDebugBuild ? " (debug build)" : "";
  const isInDoubt = view?.solidity?.trace?.functions.some((row) => row.guess || row.candidates);
  const badge = verdict && (
    <span class={`badge ${verdict.name}`}>{`${verdict.sign} ${verdict.title}`}</span>
  );
  return (
    <Panel name="Result" tools={badge}>
      {view && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it
        <div class="result" tabIndex={0}>
          <div class="figures">
            <Figure
              amount={result?.gasUsed ?? view.gasUsed}
              label={`gas used${result ? "" : whose}`}
            />
            <Figure amount={view.frame.gasLeft} label={`gas left${whose}`} />
            <Figure amount={result?.refund ?? view.refund} label="refund" />
          </div>
          {view.stateGas && (
            <p class="faint">
              {grouped(view.stateGas)} of the gas used is state gas.{" "}
              {view.frame.reservoir !== "0" &&
                `${grouped(view.frame.reservoir ?? "0")} of the gas left can pay only that.`}
            </p>
          )}
          {view.limit && (
            <p role="alert" class="bad">
              {view.limit}
            </p>
          )}
          {result && <Outcome result={result} trace={view.solidity?.trace} onMove={onMove} />}
          {result && isInDoubt && !whose && (
            <p class="faint">A debug build settles the lines that are in doubt.</p>
          )}
          {!result && !view.limit && (
            <p class="faint">The outcome appears here when the run ends.</p>
          )}
        </div>
      )}
    </Panel>
  );
}

function Figure({ amount, label }: { amount: string; label: string }) {
  return (
    <p>
      <b title={amount}>{grouped(amount)}</b> <span>{label}</span>
    </p>
  );
}

interface OutcomeProps extends Pick<PanelProps, "onMove"> {
  result: RunResult;
  trace?: StackTraceView | null;
}

function Outcome({ result, trace, onMove }: OutcomeProps) {
  const { failure, output, created, decoded, reason, transactionGas } = result;
  const text = decoded || reason || created ? null : longestText(output.hex);
  const goThere = failure && onMove && (
    <Link onClick={() => onMove({ to: "position", position: failure.step })}>Go there</Link>
  );
  return (
    <>
      <p class="message">
        {result.message} {!failure?.inner && goThere}
      </p>
      {(decoded || reason) && (
        <p class="meaning mono">{decoded ? <Decoded decoded={decoded} /> : reason}</p>
      )}
      {trace && (
        <StackTrace
          trace={trace}
          isExplained={
            !!(decoded || reason) || result.message.toLowerCase() === trace.cause.toLowerCase()
          }
          onMove={onMove}
        />
      )}
      {failure?.inner && !trace && (
        <p>
          {failure.inner} {goThere}
        </p>
      )}
      <dl class="facts">
        {created && (
          <>
            <dt>created</dt>
            <dd class="mono">
              <Address value={created} tabIndex={0} />
            </dd>
          </>
        )}
        {output.size > 0 && (
          <>
            <dt title={counted(output.size, "byte")}>
              {output.hex.length < 2 + 2 * output.size ? "output starts" : "output"}
            </dt>
            <dd class="mono">
              <Bytes {...output} tabIndex={0} />
            </dd>
          </>
        )}
        {text && (
          <>
            <dt>text in it</dt>
            <dd class="mono">
              <span class="cut">{text}</span>
            </dd>
          </>
        )}
        {transactionGas ? (
          <>
            <dt title="With the intrinsic gas, and less the refund">transaction</dt>
            <dd>{grouped(transactionGas)} gas in all</dd>
          </>
        ) : (
          <>
            <dt title="What a transaction would pay on top of the gas used">intrinsic</dt>
            <dd>{grouped(result.intrinsicGas)} more as a transaction</dd>
          </>
        )}
      </dl>
    </>
  );
}

/** The longest run of printable bytes, if it is too long to be chance. */
function longestText(hex: string): string | null {
  const runs =
    pairs(hex.slice(2))
      .map(character)
      .join("")
      .match(/[^·]{6,}/g) ?? [];
  return [...runs].sort((one, other) => other.length - one.length)[0] ?? null;
}
