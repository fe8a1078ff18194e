export { buildPeers as setup } from "../../bench/peers/peer.ts";
