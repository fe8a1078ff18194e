export { CalendarsScreen as default } from "../../../../components/schedules/calendars-screen.tsx";
