# Sourced by the launchers, which set `root`.

is_fresh() {
  [ -f "$1" ] && [ ! -f "$1.unfinished" ] &&
    [ -z "$(find "$root"/pom.xml "$root"/{,tools/,integrations/}bloom-*/{pom.xml,src/main} -newer "$1" -print -quit)" ]
}

# Builds a module's jar if it is missing or older than any source. Keeps standard output clean.
build_if_stale() {
  local module=$1
  local jar=$root/$module/target/${module##*/}.jar
  is_fresh "$jar" || (
    # The two ends of a pipeline start together, and only one of them may build.
    if command -v flock >/dev/null; then flock 9; fi
    is_fresh "$jar" && exit
    echo "Building ${module##*/}..."
    cd "$root" && mkdir -p "$module/target" && touch "$jar.unfinished" &&
      MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true" \
        mvn --batch-mode --quiet --projects "$module" --also-make package \
        -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip 9<&- &&
      touch "$jar" && rm "$jar.unfinished"
  ) 9<"$root/pom.xml" </dev/null >&2 || exit 2
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
