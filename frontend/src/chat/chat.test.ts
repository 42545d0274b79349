import { expect, test } from "vitest";
import { type ConversationState, exchangesOf, withEvent } from "./conversation";
import { answerAsMarkdown, asSpreadsheetText } from "./exporting";
import { withStandIns } from "./markers";

const ASKED = { conversation_id: 1, question_id: "q", question: "Why?", doc_ids: null };
const BEGUN = { conversation: { turns: [] }, running: [{ ...ASKED, events: [] }] } as unknown as ConversationState;
const token = (seq: number, text: string) => ({ ...ASKED, seq, event: { type: "token" as const, text } });

test("an event that comes twice counts once, and a gap asks for the state again", () => {
  const state = withEvent(BEGUN, token(0, "Because"))!;
  expect(exchangesOf(withEvent(state, token(0, "Because"))!).map((each) => each.text)).toEqual(["Because"]);
  expect(withEvent(state, token(2, "."))).toBeUndefined();
});

test("an escaped bracket is no marker", () => {
  expect(withStandIns(String.raw`a[1][2] \[3\] \[4] \\[5]`)).toBe(
    "a\uE0001\uE001\uE0002\uE001 \\[3\\] \\[4] \\\\\uE0005\uE001",
  );
});

test("a copied cell never becomes a formula, and a negative number stays one", () => {
  const row = ["=1+1", " @SUM(A1)", "-2+3", "-1,577.5", "a\tb\n=c", '"=1"'];
  expect(asSpreadsheetText([row]).split("\t")).toEqual(["'=1+1", "'@SUM(A1)", "'-2+3", "-1,577.5", "a b =c", `'"=1"`]);
});

test("an exported answer holds no image and no HTML", () => {
  const [exchange] = exchangesOf(withEvent(BEGUN, token(0, "![a](b) <img> 1 < 2 \\<b"))!);
  expect(answerAsMarkdown(exchange!)).toBe("\\![a](b) \\<img> 1 < 2 \\<b");
});
