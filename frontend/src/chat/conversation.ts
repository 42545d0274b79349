/** A conversation as the socket tells it: see docs/socket.md. */

import type { Answer, AnswerEvent, ChosenNode, Citation, Problem, Schemas } from "@/api/types";

export type Stage = Schemas["StageEvent"]["stage"];

export interface Started {
  conversation_id: number;
  question_id: string;
  question: string;
  doc_ids: number[] | null;
}

export interface Running extends Started {
  events: AnswerEvent[];
}

export interface EventNotice {
  conversation_id: number;
  question_id: string;
  seq: number;
  event: AnswerEvent;
}

export interface ConversationState {
  conversation: Schemas["Transcript"];
  running: Running[];
}

/** A question and as much of its answer as there is, whether stored or still arriving. */
export interface Exchange {
  question: string;
  docIds: number[] | null;
  /** For as long as it can be stopped. */
  questionId?: string;
  stages: Stage[];
  nodes: ChosenNode[];
  text: string;
  citations: Citation[];
  result?: Answer;
  problem?: Problem;
}

export function exchangesOf({ conversation, running }: ConversationState): Exchange[] {
  const stored = conversation.turns.map(({ question, doc_ids, result, error }) =>
    advanced(begun(question, doc_ids), result ? { type: "done", result } : { type: "error", problem: error! }),
  );
  const live = running.map(({ question, doc_ids, question_id, events }) =>
    events.reduce(advanced, { ...begun(question, doc_ids), questionId: question_id }),
  );
  return [...stored, ...live];
}

/** Undefined if something was missed, and the state must be fetched again. */
export function withEvent(state: ConversationState, { question_id, seq, event }: EventNotice) {
  const held = state.running.find((each) => each.question_id === question_id);
  if (!held || seq > held.events.length) return undefined;
  if (seq < held.events.length) return state;
  return {
    ...state,
    running: state.running.map((each) => (each === held ? { ...held, events: [...held.events, event] } : each)),
  };
}

/** Names a citation in a URL: the exchange's place and the citation's number, both from 1. */
export function citationKey(place: number, number: number): string {
  return `${place + 1}.${number}`;
}

function begun(question: string, docIds: number[] | null): Exchange {
  return { question, docIds, stages: [], nodes: [], text: "", citations: [] };
}

function advanced(exchange: Exchange, event: AnswerEvent): Exchange {
  switch (event.type) {
    case "stage":
      return { ...exchange, stages: [...exchange.stages, event.stage] };
    case "nodes":
      return { ...exchange, nodes: event.nodes };
    case "token":
      return { ...exchange, text: exchange.text + event.text };
    case "citation":
      return { ...exchange, citations: [...exchange.citations, event.citation] };
    case "reset":
      return { ...exchange, text: "", citations: [] };
    case "error":
      return { ...exchange, questionId: undefined, problem: event.problem };
    case "done": {
      const { answer, citations, relevant_nodes } = event.result;
      return {
        ...exchange,
        questionId: undefined,
        text: answer,
        citations,
        nodes: relevant_nodes,
        result: event.result,
      };
    }
  }
}
