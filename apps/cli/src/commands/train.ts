import { positive, wholeNumber, withLimitOptions, withModelOption } from "@galley/command";
import { RECOGNISERS, WRITINGS } from "@galley/core/settings";
import { type Command, InvalidArgumentError, Option } from "commander";

function share(text: string): number {
  if (!/^0?\.?\d*$/.test(text) || !(Number(text) <= 0.9) || text === "")
    throw new InvalidArgumentError("Give a share from 0 to 0.9.");
  return Number(text);
}

export function registerTrain(program: Command): void {
  const command = program
    .command("train")
    .description("make a model for your own material")
    .argument(
      "[input...]",
      "folders or s3:// prefixes: results corrected in the console, line images with text files, or pages with ALTO or PAGE",
    )
    .requiredOption("-o, --out <location>", "the folder or s3:// prefix for the new model");
  withLimitOptions(withModelOption(command))
    .option("--sources <location>", "where the scans of corrected results are now, if they have moved")
    .addOption(new Option("--recogniser <name>", "what to train (default: hybrid)").choices(RECOGNISERS))
    .option(
      "--text <file>",
      "running text for the n-gram and the dictionary; may be repeated",
      (file, files: string[] = []) => [...files, file],
    )
    .option(
      "--hold-out <share>",
      "the share of the lines kept aside to stop by and to measure on (default: 0.1)",
      share,
    )
    .option("--keep <characters>", "characters to learn as they are keyed, such as ’ or ﬁ")
    .option("--seed <n>", "for the random choices (default: 1)", wholeNumber(0, 2 ** 31))
    .option("--force", "replace a model that is already there")
    .option("--json", "print the report as JSON")
    .optionsGroup("For the hybrid:")
    .addOption(
      new Option(
        "--writing <kind>",
        "the recogniser that learns (default: the one that reads each line better)",
      ).choices(WRITINGS),
    )
    .option("--lang <code>", "the language that learns the text, new or known (default: the nearest)", (code) =>
      code.toLowerCase(),
    )
    .option(
      "--passes <n>",
      "over the lines (default: up to 30, until those kept aside gain no more)",
      wholeNumber(1, 1000),
    )
    .optionsGroup("For slices and cells:")
    .addOption(
      new Option("--cutting <rule>", "how lines are cut into glyphs").choices(["search", "boundaries", "pitch"]),
    )
    .option("--no-denoise", "do not smooth, which keeps hairlines")
    .option("--no-unslant", "do not correct the slant")
    .option("--remove-header", "remove the head stroke that joins letters in some scripts")
    .option("--thin", "wear strokes down to one pixel")
    .optionsGroup("For slices:")
    .addOption(new Option("--features <set>", "default: improved").choices(["improved", "literal"]))
    .option("--slices <N>", "strips of a glyph (default: 7)", wholeNumber(2, 20))
    .option("--factor <C>", "the classification factor (default: 35, or 1.3 with literal features)", positive)
    .addOption(
      new Option("--start <kind>", "of each character's model (default: counts)").choices(["counts", "random"]),
    )
    .option("--no-baum-welch", "keep the models as they start")
    .action(async (inputs, flags) => (await import("./train-run.ts")).train(inputs, flags, command));
}
