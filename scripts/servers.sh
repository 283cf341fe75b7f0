# Sourced by other scripts: a scratch folder $work, and loopback servers that end with the script.
work=$(mktemp -d)
servers=()
trap '[ ${#servers[@]} = 0 ] || kill "${servers[@]}"; wait; rm -rf "$work"' EXIT

free_port() {
  for _ in $(seq 100); do
    port=$((12000 + RANDOM % 20000))
    (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null || { echo "$port"; return; }
  done
  return 1
}

# Sets $endpoint.
start_etcd() {
  endpoint=http://127.0.0.1:$(free_port)
  peer=http://127.0.0.1:$(free_port)
  etcd --data-dir "$work/etcd" --listen-client-urls "$endpoint" --advertise-client-urls "$endpoint" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
    >"$work/etcd.log" 2>&1 &
  servers+=($!)
}

# Sets $database_url.
start_postgres() {
  local port as=(env)
  local PATH=$PATH:$(printf '%s:' /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql@*/bin)/usr/bin
  local bin=$(dirname "$(realpath "$(command -v initdb)")")
  port=$(free_port)
  mkdir "$work/postgres"
  if [ "$(id -u)" = 0 ]; then
    chmod a+x "$work"
    chown 65534 "$work/postgres"
    as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  fi
  "${as[@]}" "$bin/initdb" -D "$work/postgres" -U postgres -A trust --no-locale >"$work/postgres.log" 2>&1
  "${as[@]}" "$bin/postgres" -D "$work/postgres" -h 127.0.0.1 -p "$port" -k '' >>"$work/postgres.log" 2>&1 &
  servers+=($!)
  database_url="jdbc:postgresql://127.0.0.1:$port/postgres?user=postgres"
}
