import type { VNode } from "preact";

export function Notice({ text }: { text?: string }): VNode | null {
  return text ? (
    <p class="notice" role="alert">
      {text}
    </p>
  ) : null;
}
