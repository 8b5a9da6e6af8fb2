# Sourced by the launchers, which set `root`.

# Builds a module's jar if it is missing or older than any source. Keeps standard output clean.
build_if_stale() {
  local module=$1
  local jar=$root/$module/target/$module.jar
  if [ -f "$jar" ] &&
    [ -z "$(find "$root"/pom.xml "$root"/bloom-*/pom.xml "$root"/bloom-*/src/main -newer "$jar" -print -quit)" ]; then
    return
  fi
  echo "Building $module..." >&2
  (cd "$root" && mvn --batch-mode --quiet --projects "$module" --also-make package \
    -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip) </dev/null >&2 || exit 2
  touch "$jar"
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
