export { ExecutionsScreen as default } from "../../../components/executions/executions-screen.tsx";
