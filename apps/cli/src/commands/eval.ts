import { wholeNumber, withModelOption, withReadingOptions } from "@galley/command";
import { UsageError } from "@galley/storage";
import { type Command, Option } from "commander";

export function registerEval(program: Command): void {
  const reading = ["model", "lang", "mode", "recogniser", "decoder", "wordClassifier", "writing", "lines"];
  const command = program
    .command("eval")
    .description("measure against transcriptions, or repeat the second paper's experiments")
    .argument("[input...]", "folders or s3:// prefixes of images with their transcriptions");
  withReadingOptions(withModelOption(command))
    .addOption(
      new Option("--results <location>", "score what `ocr` or `submit` wrote there, and read no image").conflicts(
        reading,
      ),
    )
    .addOption(
      new Option("--lines", "read the transcribed lines as they are cut, and leave out line finding").conflicts("mode"),
    )
    .option("--exact", "count every difference in quotes, dashes, long s and spacing")
    .option("--json", "print the report as JSON")
    .optionsGroup("The paper's experiments:")
    .addOption(
      new Option("--experiments <location>", "write their tables and plots there").conflicts([
        ...reading,
        "results",
        "exact",
      ]),
    )
    .option("--samples <n>", "rendered glyphs for each letter (default: 100)", wholeNumber(10, 1000))
    .option("--small-letters", "use a to z in place of the capitals")
    .option("--seed <n>", "for the random choices (default: 1)", wholeNumber(0, 2 ** 31))
    .action(async (inputs, flags) => {
      if (Boolean(flags.experiments) === inputs.length > 0)
        throw new UsageError("give either a folder of transcribed images or --experiments");
      if (flags.experiments) return (await import("./eval-experiments.ts")).experiments(flags);
      if ([flags.samples, flags.smallLetters, flags.seed].some((value) => value !== undefined)) {
        throw new UsageError("--samples, --small-letters and --seed go with --experiments");
      }
      return (await import("./eval-run.ts")).evaluate(inputs, flags);
    });
}
