import type { Stopwatch } from "../report/stopwatch.ts";
import { type Appearance, measureChannel } from "./appearance.ts";
import { type Channel, channelsOf } from "./channels.ts";
import { findGlyphs } from "./glyphs.ts";
import type { SceneModel } from "./model.ts";
import { type Octave, octavesOf, type SceneImage } from "./picture.ts";
import { type Proposal, proposeWords } from "./propose.ts";
import type { RunReader } from "./read-run.ts";
import { findRows, type Rows } from "./rows.ts";

/** All that is found in a photograph before any trained part is asked. */
export interface Survey {
  octaves: Octave[];
  channels: { channel: Channel; regions: Appearance[] }[];
}

export interface SearchedChannel extends Rows {
  channel: Channel;
}

export function surveyScene(image: SceneImage): Survey {
  const octaves = octavesOf(image);
  return { octaves, channels: channelsOf(octaves).map((channel) => ({ channel, regions: measureChannel(channel) })) };
}

/** Filters each channel's regions and groups them into rows. */
export function searchScene(
  { channels }: Survey,
  model: Pick<SceneModel, "filter" | "mixtures" | "weights" | "passes">,
  watch?: Stopwatch,
): SearchedChannel[] {
  return channels.map(({ channel, regions }) => {
    const glyphs = findGlyphs(regions, model.filter);
    watch?.lap("regions");
    const rows = findRows(glyphs, model, model.passes);
    watch?.lap("lines");
    return { channel, ...rows };
  });
}

export async function proposeAll(
  channels: SearchedChannel[],
  { spacer }: Pick<SceneModel, "spacer">,
  reader: RunReader,
): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const channel of channels) {
    for (const row of channel.rows) proposals.push(...(await proposeWords(row, channel, spacer, reader)));
  }
  return proposals;
}
