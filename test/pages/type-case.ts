/** The faces and the words that samples and fixtures are set in. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Face } from "#core/learn/render/face";

function face(family: string, style = "normal"): Face {
  const file = `@fontsource/${family}/files/${family}-latin-400-${style}.woff`;
  return new Face(readFileSync(createRequire(import.meta.url).resolve(file)));
}

export const roman = face("libre-baskerville");
export const italic = face("libre-baskerville", "italic");
export const typewriter = face("special-elite");
export const fraktur = face("unifrakturmaguntia");

export const ENGLISH = [
  "The harbour board met on the first Monday of March to consider the state of the north pier, which had suffered greatly in the winter gales. The engineer reported that forty feet of the outer wall must be taken down and built again before the herring season.",
  "It was agreed that the work should begin as soon as the weather allowed, and that the stone should be brought by water from the old quarry. Several members thought the estimate too high, but none could say where a saving might safely be made.",
  "A letter was then read from the keeper of the light, who asked for a second boat and for a larger store of oil. He had twice been cut off from the shore for more than a week, and on the last occasion had been obliged to burn candles in the lamp room.",
  "The clerk was directed to answer that both requests would be granted. There being no other business, the chairman thanked the members for their patience, and the meeting closed shortly after nine o'clock in the evening.",
];

export const FRENCH =
  "Le conseil s'est réuni dès le matin pour examiner l'état du vieux pont, que la dernière crue avait fort ébranlé. Après une longue discussion, il a été décidé que les travaux commenceraient au printemps et que la dépense serait partagée entre les deux communes.";
export const GERMAN =
  "Der Gemeinderat hat in seiner letzten Sitzung beschlossen, die alte Brücke über den Fluß noch vor dem Winter ausbessern zu lassen. Die Kosten werden zur Hälfte von der Stadt getragen, während die übrigen Dörfer das nötige Holz aus ihren Wäldern liefern.";
export const SPANISH =
  "El ayuntamiento se reunió ayer por la mañana para tratar del estado del puente viejo, que quedó muy dañado por la última crecida del río. Después de una larga discusión se acordó que las obras empezarían en la primavera del año próximo.";
export const ITALIAN =
  "Il consiglio si è riunito ieri mattina per esaminare lo stato del vecchio ponte, che la piena del fiume aveva molto danneggiato. Dopo una lunga discussione fu deciso che i lavori sarebbero cominciati in primavera, perché la città non può più aspettare.";
