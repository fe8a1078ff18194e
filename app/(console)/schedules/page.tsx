export { SchedulesScreen as default } from "../../../components/schedules/schedules-screen.tsx";
