export { LoginScreen as default } from "../../components/login/login-screen.tsx";
