# Sourced by the scripts beside it, from the root of the checkout. Each need_* installs what is missing and says so.

say() { printf '\n==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"
  elif has sudo; then sudo "$@"
  else fail "This needs root, and sudo is missing. As root, run: $*"
  fi
}

# install_package NAME APT DNF BREW: one program, under its name in each package manager.
install_package() {
  if has apt-get; then
    say "Installing $1 with apt-get (package $2)"
    [ -n "${apt_updated:-}" ] || as_root apt-get update -qq
    apt_updated=1
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2"
  elif has dnf; then
    say "Installing $1 with dnf (package $3)"
    as_root dnf install -y "$3"
  elif has brew; then
    say "Installing $1 with Homebrew (package $4)"
    brew install "$4"
  else
    fail "$1 is missing, and there is no apt-get, dnf or brew to install it with. Install it and run this again."
  fi
}

need_node_packages() {
  has node && has npm || fail "Node.js 20.19 or later is needed, and is not on the PATH. Under sudo, try: sudo env PATH=\"\$PATH\" $0"
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a === 20 && b >= 19) ? 0 : 1)' ||
    fail "Node.js 20.19 or later is needed, and this is $(node --version)."
  npm ls --include=dev --depth=0 >/dev/null 2>&1 && return
  say "Installing the Node packages with npm ci, which also builds Tidemark"
  npm ci --include=dev --no-audit --no-fund
}

need_postgres() {
  node --import tsx -e 'import("./db/embedded/binaries.ts").then((module) => module.findBinaries())' 2>/dev/null && return
  # Only the programs are wanted. Debian's package would also create a server of its own and start it.
  local setting=/etc/postgresql-common/createcluster.d/tidemark.conf
  if has apt-get; then
    as_root mkdir -p "$(dirname "$setting")"
    echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null
    trap "as_root rm -f $setting" EXIT
  fi
  install_package PostgreSQL postgresql postgresql-server postgresql@17
  if has apt-get; then
    as_root rm "$setting"
    trap - EXIT
  fi
}

need_chromium() {
  [ -n "${CHROMIUM_PATH:-}" ] || has chromium || has chromium-browser || install_package Chromium chromium chromium chromium
}

need_pgbouncer() {
  # Debian keeps it where an ordinary user's PATH does not reach.
  export PATH="$PATH:/usr/sbin"
  has pgbouncer && return
  install_package PgBouncer pgbouncer pgbouncer pgbouncer
  # The tests start their own.
  if [ -d /run/systemd/system ]; then as_root systemctl disable --now pgbouncer; fi
}

need_java() {
  has javac || install_package "a JDK" default-jdk-headless java-latest-openjdk-devel openjdk
  has mvn || install_package Maven maven maven maven
}
