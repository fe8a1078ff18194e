export { InstanceScreen as default } from "../../../../components/instance/instance-screen.tsx";
