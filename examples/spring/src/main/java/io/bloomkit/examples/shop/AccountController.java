package io.bloomkit.examples.shop;

import java.util.Objects;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Knows nothing of the guards. */
@RestController
class AccountController {
  record Profile(long id, String username) {}

  private final Accounts accounts;

  AccountController(Accounts accounts) {
    this.accounts = accounts;
  }

  @GetMapping("/taken/{username}")
  boolean isTaken(@PathVariable String username) {
    return accounts.existsByUsername(username);
  }

  @GetMapping("/accounts/{id}")
  Profile profile(@PathVariable long id) {
    return new Profile(id, find(id).username);
  }

  /** The table's unique constraint refuses a name that is taken. */
  @PostMapping("/accounts/{username}")
  long register(@PathVariable String username) {
    return Objects.requireNonNull(accounts.save(new Account(username)).id);
  }

  @PutMapping("/accounts/{id}/{username}")
  @Transactional
  void rename(@PathVariable long id, @PathVariable String username) {
    find(id).username = username;
  }

  @DeleteMapping("/accounts/{id}")
  void delete(@PathVariable long id) {
    accounts.deleteById(id);
  }

  private Account find(long id) {
    return accounts
        .findById(id)
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }
}
