#include "property.hpp"
#include "small_module.hpp"

namespace readpath::ptx {
namespace {

// Blanks in these stand for any gap between tokens.
const std::vector<std::string> kItems = {
    ".const .align 4 .b8 t [ 4 ] = { 1 , 2 } ;", ".extern .func ( .param .b32 r ) f ( ) ;",
    ".file 1 \"a//b;.cu\" , 0 , 0", ".section .debug_str { L : .b8 95 , 0 }", ".future 7 ;"};
const std::vector<std::string> kStatements = {".reg .b32 %r < 4 > ;",
                                              "L :",
                                              "@ ! %p bra L ;",
                                              "ld.global.L1::no_allocate.u32 %r1 , [ t + -4 ] ;",
                                              "mov.b64 { a , b } , c ;",
                                              "{ .reg .pred p ; { } }",
                                              ".loc 1 2 3",
                                              "call ( r ) , f , ( ) ;",
                                              ".loc 1 2 3 , function_name L + 4 , inlined_at 1 5 6",
                                              "unheard.of 0f3F800000 , 1.5e-3 ;"};
const std::vector<std::string> kGaps = {" ", "\n", "\r\n", "\t", " /* ; } */ ", " // \" {\n"};

std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> all;
  for (Tokens tokens(text); tokens.peek().kind != Token::end;) all.emplace_back(tokens.take().text);
  return all;
}

TEST(ReadThenPrint, KeepsEveryTokenHoweverTheTextIsLaidOut) {
  expect_property([](const std::vector<std::vector<std::uint8_t>>& items,
                     const std::vector<std::uint8_t>& gaps) {
    std::string plain = ".version 8.0 .target sm_80 ";
    for (const auto& item : items) {
      if (item.size() % 2 == 1) {
        plain += kItems[item[0] % kItems.size()] + " ";
        continue;
      }
      plain += ".entry k ( .param .u64 p ) .maxntid 32 , 1 { ";
      for (const auto choice : item) plain += kStatements[choice % kStatements.size()] + " ";
      plain += "} ";
    }
    std::string text;
    std::size_t count = 0;
    for (const char c : plain) {
      text += c == ' ' && !gaps.empty() ? kGaps[gaps[count++ % gaps.size()] % kGaps.size()]
                                        : std::string(1, c);
    }
    const std::string printed = print(read_module(text, "a.ptx"));
    RC_ASSERT(tokens_of(printed) == tokens_of(plain));
    RC_ASSERT(print(read_module(printed, "b.ptx")) == printed);
  });
}

}  // namespace
}  // namespace readpath::ptx
