package io.bloomkit.examples.shop;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.test.web.servlet.MockMvc;

/** Slice tests are written as if there were no guard. */
class SlicesTest {
  @Nested
  @WebMvcTest
  class Web {
    @Autowired MockMvc web;
    @MockitoBean Accounts accounts;

    @Test
    void answersFromTheRepository() throws Exception {
      when(accounts.existsByUsername("ada")).thenReturn(true);
      web.perform(get("/taken/ada")).andExpect(content().string("true"));
    }
  }

  @Nested
  @DataJpaTest(showSql = false)
  class Data {
    @Autowired Accounts accounts;

    @Test
    @Sql(statements = "INSERT INTO account (id, username) VALUES (-1, 'ada')")
    void seesItsFixture() {
      assertTrue(accounts.existsByUsername("ada") && accounts.findById(-1L).isPresent());
    }
  }
}
