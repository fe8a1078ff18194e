export { OverviewScreen as default } from "../../components/overview/overview-screen.tsx";
