import { TidemarkError } from "../../lib/errors.ts";
import { type Alert, type AlertChannel, type AlertKind, OWN_SOURCE } from "../insight/config.ts";

const HEADLINES: Record<AlertKind, string> = {
  failed: "Failed",
  stalled: "Stalled",
  waiting: "Needs an operator",
  slot: "Slot did not run",
  "no-success": "No success",
  unreachable: "Cannot be read",
  recovered: "Recovered",
};

/** Slack reads `<…>` as a link or a mention, even with its formatting switched off. */
function slackMessage({ kind, title, summary, next, source, nodeId, environment, url }: Alert): object {
  const headline = `${environment ? `[${environment}] ` : ""}${HEADLINES[kind]}: ${title}${source === OWN_SOURCE ? "" : ` in ${source}`}${nodeId ? ` (node ${nodeId})` : ""}`;
  const text = [headline, summary, next, url].filter(Boolean).join("\n");
  return { text: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"), mrkdwn: false };
}

/** Resolves once the channel has taken the alert. */
export async function sendAlert(channel: AlertChannel, alert: Alert, signal: AbortSignal): Promise<void> {
  const { webhook, format, headers, send } = channel;
  if (webhook === undefined) {
    await send?.(alert, { signal });
    return;
  }
  const response = await fetch(webhook, {
    method: "POST",
    headers: new Headers({ "idempotency-key": alert.id, ...headers, "content-type": "application/json" }),
    body: JSON.stringify(format === "slack" ? slackMessage(alert) : alert),
    // A redirect would turn the POST into a GET, and could carry the headers elsewhere.
    redirect: "manual",
    signal,
  });
  await response.body?.cancel();
  if (!response.ok) throw new TidemarkError("failed", "ALERT_REFUSED", `The webhook answered ${response.status}.`);
}
