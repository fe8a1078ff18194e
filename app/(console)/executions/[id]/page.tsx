export { ExecutionScreen as default } from "../../../../components/execution/execution-screen.tsx";
