module consumer {
  requires io.bloomkit.counting;
  requires io.bloomkit.scalable;
}
