package io.bloomkit.examples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row whose id the database chooses. */
@Entity
public class Product {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private @Nullable Long id;

  private String name;

  protected Product() {
    this("");
  }

  Product(String name) {
    this.name = name;
  }

  public long id() {
    return Objects.requireNonNull(id, "The product has not been saved.");
  }

  public String name() {
    return name;
  }
}
