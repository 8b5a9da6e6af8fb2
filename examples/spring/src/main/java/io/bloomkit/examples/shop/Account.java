package io.bloomkit.examples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import org.jspecify.annotations.Nullable;

/** With a version, a guard can drop an old username at once. */
@Entity
class Account {
  @Id @GeneratedValue @Nullable Long id;
  @Version long version;
  String username;

  protected Account() {
    this("");
  }

  Account(String username) {
    this.username = username;
  }
}
