#include "programs/ptx/survey/recorders.hpp"

#include <cstddef>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

static_assert(offsetof(Tally, high) == 8 && offsetof(Tally, reads) == 16);
static_assert(offsetof(SampledRead, offsets) == 16 && sizeof(SampledRead) % 16 == 0);

// Both end with the lanes together as they came, or the next read would seem to be several. Both
// look before they update, since most reads change nothing and atomics on one address queue up.
constexpr const char* kNoteReadBody = R"(
{{
	.reg .pred %reads, %leads, %p;
	.reg .b32 %warp, %lanes, %lane, %leader, %tally, %ticket, %index, %r;
	.reg .b64 %at, %low, %high, %number, %d;
	activemask.b32 %warp;
	setp.ne.u32 %reads, %on, 0;
	vote.sync.ballot.b32 %lanes, %reads, %warp;
	setp.eq.u32 %p, %lanes, 0;
	@%p bra readpath_noted;
	mov.u32 %lane, %laneid;
	bfind.u32 %leader, %lanes;
	setp.eq.u32 %leads, %lane, %leader;
	mov.u32 %tally, %smid;
	rem.u32 %tally, %tally, {tallies_per_probe};
	mad.lo.u32 %tally, %probe, {tallies_per_probe}, %tally;
	mad.wide.u32 %at, %tally, {tally_bytes}, {tallies};
	ld.volatile.global.v2.s64 {{%low, %high}}, [%at];
	setp.lt.and.s64 %p, %offset, %low, %reads;
	@%p red.global.min.s64 [%at], %offset;
	setp.gt.and.s64 %p, %offset, %high, %reads;
	@%p red.global.max.s64 [%at+8], %offset;

	mov.u64 %number, 0;
	@%leads atom.global.add.u64 %number, [%at+16], 1;
	cvt.u32.u64 %ticket, %number;
	mad.lo.u32 %ticket, %tally, 0x9e3779b1, %ticket;
	shr.u32 %r, %ticket, 16;
	xor.b32 %ticket, %ticket, %r;
	mul.lo.u32 %ticket, %ticket, 0x7feb352d;
	shr.u32 %r, %ticket, 15;
	xor.b32 %ticket, %ticket, %r;
	mul.lo.u32 %ticket, %ticket, 0x846ca68b;
	shr.u32 %r, %ticket, 16;
	xor.b32 %ticket, %ticket, %r;
	shr.u64 %d, %number, {log2_first};
	clz.b64 %r, %d;
	shr.b64 %d, 0xffffffffffffffff, %r;
	cvt.u32.u64 %r, %d;
	and.b32 %r, %r, %ticket;
	setp.eq.and.u32 %p, %r, 0, %leads;
	mov.u32 %index, 0xffffffff;
	mov.u64 %d, {sample_count};
	@%p atom.global.add.u32 %index, [%d], 1;
	shfl.sync.idx.b32 %index, %index, %leader, 31, %warp;
	setp.ge.u32 %p, %index, {sample_room};
	@%p bra readpath_noted;

	mad.wide.u32 %at, %index, {sample_bytes}, {samples};
	@%leads st.global.v4.u32 [%at], {{%probe, %lanes, %ticket, %index}};
	mad.wide.u32 %at, %lane, 4, %at;
	cvt.u32.u64 %r, %offset;
	st.global.u32 [%at+16], %r;
readpath_noted:
	bar.warp.sync %warp;
	ret;
}}
)";

constexpr const char* kNoteTouchBody = R"(
{{
	.reg .pred %p;
	.reg .b32 %warp, %shift, %uses, %sums;
	.reg .b64 %byte, %at, %wanted, %d;
	activemask.b32 %warp;
	mov.u64 %byte, -1;
{search}	setp.lt.s64 %p, %byte, 0;
	@%p bra readpath_touched;
	cvt.u32.u64 %shift, %byte;
	and.b32 %shift, %shift, 15;
	mov.b64 {{%uses, %sums}}, %bits;
	shl.b32 %uses, %uses, %shift;
	shr.u32 %shift, %shift, 1;
	shl.b32 %sums, %sums, %shift;
	mov.b64 %wanted, {{%uses, %sums}};
	shr.u64 %at, %byte, 4;
	mad.lo.u64 %at, %at, 8, {touched};
	ld.volatile.global.u64 %d, [%at];
	and.b64 %d, %d, %wanted;
	setp.ne.u64 %p, %d, %wanted;
	@%p red.global.or.b64 [%at], %wanted;
readpath_touched:
	bar.warp.sync %warp;
	ret;
}}
)";

constexpr const char* kNoteLinesBody = R"(
{
	.reg .pred %p;
	.reg .b32 %warp, %line, %done;
	.reg .b64 %start, %at;
	activemask.b32 %warp;
	mov.b64 %start, %address;
	mov.b32 %line, 0;
readpath_next_line:
	setp.ge.u32 %p, %line, %lines;
	@%p bra readpath_all_lines;
	mov.b32 %done, 0;
readpath_next_word:
	cvt.u64.u32 %at, %done;
	add.u64 %at, %at, %start;
	call readpath_note_touch, (%at, %bits);
	add.u32 %done, %done, 16;
	setp.lt.u32 %p, %done, %bytes;
	@%p bra readpath_next_word;
	add.u64 %start, %start, %stride;
	add.u32 %line, %line, 1;
	bra readpath_next_line;
readpath_all_lines:
	bar.warp.sync %warp;
	ret;
}
)";

std::string search_for_byte(const std::vector<MappedMemory>& memory) {
  std::string text;
  for (const MappedMemory& piece : memory) {
    text += fmt::format(
        "\tmov.u64 %d, {};\n\tsub.u64 %d, %address, %d;\n\tsetp.lt.u64 %p, %d, {};\n"
        "\t@%p add.u64 %byte, %d, {};\n",
        piece.symbol.empty() ? std::to_string(piece.address) : piece.symbol, piece.bytes, piece.at);
  }
  return text;
}

}  // namespace

std::string recorder_functions(std::size_t probes, const SurveyBuffers& buffers) {
  using fmt::arg;
  return kNoteRead +
         fmt::format(kNoteReadBody, arg("tallies_per_probe", kTalliesPerProbe),
                     arg("tally_bytes", sizeof(Tally)), arg("tallies", buffers.tallies),
                     arg("log2_first", log2_of_first_samples(probes)),
                     arg("sample_count", buffers.sample_count),
                     arg("sample_room", sample_room(probes)),
                     arg("sample_bytes", sizeof(SampledRead)), arg("samples", buffers.samples)) +
         kNoteTouch +
         fmt::format(kNoteTouchBody, arg("search", search_for_byte(buffers.memory)),
                     arg("touched", buffers.touched)) +
         kNoteLines + kNoteLinesBody;
}

}  // namespace readpath::ptx
