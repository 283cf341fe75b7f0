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

# Sets $database_url. Arguments go to the server.
start_postgres() {
  local port data as=(env)
  local PATH=$PATH:$(printf '%s:' /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql@*/bin)/usr/bin
  local bin=$(dirname "$(realpath "$(command -v initdb)")")
  port=$(free_port)
  data=$work/postgres-$port
  mkdir "$data"
  if [ "$(id -u)" = 0 ]; then
    chmod a+x "$work"
    chown 65534 "$data"
    as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  fi
  "${as[@]}" "$bin/initdb" -D "$data" -U postgres -A trust --no-locale >"$data.log" 2>&1
  "${as[@]}" "$bin/postgres" -D "$data" -h 127.0.0.1 -p "$port" -k '' "$@" >>"$data.log" 2>&1 &
  servers+=($!)
  database_url="jdbc:postgresql://127.0.0.1:$port/postgres?user=postgres"
}

# Sets $database_url. Arguments go to the server.
start_mysql() {
  local port PATH=${SNOWFLAKE_TEST_SERVERS:-~/.cache/snowflake-ids/servers}/mysql/bin:$PATH
  local options=(--no-defaults --user="$(id -un)" --datadir="$work/mysql" --skip-log-bin "$@")
  port=$(free_port)
  mysqld "${options[@]}" --initialize-insecure >"$work/mysql.log" 2>&1
  mysqld "${options[@]}" --mysqlx=OFF --secure-file-priv=NULL --bind-address=127.0.0.1 --port="$port" \
    --socket="$work/mysql.socket" >>"$work/mysql.log" 2>&1 &
  servers+=($!)
  database_url="jdbc:mysql://127.0.0.1:$port/ids?user=root&createDatabaseIfNotExist=true&sslMode=DISABLED&allowPublicKeyRetrieval=true"
}
