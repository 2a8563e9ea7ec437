// What a report says, apart from how it looks.

export const hasRun = (report, check) => report?.checks.includes(check) ?? false;

/** Adds the findings of `POST /verify`. Those on words stay, since only they knew of the chosen tense. */
export function withRelations(report, verified) {
  if (!report) return verified;
  return {
    ...report,
    doubted: verified.doubted,
    checks: [...new Set([...report.checks, ...verified.checks])],
    faithful: report.faithful && !verified.doubted.length,
  };
}

/** Explains a result with no sentence, which only a search for paraphrases can give. */
export const whyNone = (warnings) => warnings.at(-1) ?? "no paraphrase passed the checks";

/** Every fault, in one line. */
export function problemsOf({ unsaid, added, doubted }) {
  const listed = (name, items) => (items.length ? [`${name}: ${items.map(({ text }) => text).join(", ")}`] : []);
  return [...listed("unsaid", unsaid), ...listed("added", added), ...doubted.map(({ message }) => message)].join("; ");
}
