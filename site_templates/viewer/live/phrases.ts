/** The words of a live page, in the language of `<html lang>`. */

const en = {
  failed: "The build failed. Save a fix and this page will follow.",
  noAnswer: "somsite watch does not answer.",
  keep: "Keep this view",
  keptUpTo: (step: number) =>
    `In a spec, regions are found anew where this page kept them. So these lines end after step ${step}; go on from there.`,
  asStart: "To open the map like this, put under [feedback]:",
  asView: "Or, to offer it by title:",
  copy: "Copy",
  copied: "Copied",
};

const ja: typeof en = {
  failed: "ビルドに失敗しました。修正して保存すると、このページも更新されます。",
  noAnswer: "somsite watch が応答しません。",
  keep: "この表示を残す",
  keptUpTo: (step) =>
    `設定ファイルでは、このページが引き継いだ領域も求め直されます。そのため、次の行は${step}番目の操作までです。続きはそこから操作してください。`,
  asStart: "この表示で地図を開くには、[feedback] の下に次の行を書きます。",
  asView: "タイトルを付けて選べるようにするには、次の行を書きます。",
  copy: "コピー",
  copied: "コピーしました",
};

export const words = document.documentElement.lang === "ja" ? ja : en;
