export { NodesScreen as default } from "../../../components/nodes/nodes-screen.tsx";
