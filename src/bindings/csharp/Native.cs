using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Npc
{
    internal static partial class Native
    {
        // iOS and WebGL have only what is linked into the game.
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "npc_c";
#endif

        [DllImport(Library, EntryPoint = "npc_error_message", CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr ErrorMessage();
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeList
    {
        public readonly IntPtr Data;
        public readonly UIntPtr Count;

        public NativeList(void* data, int count) => (Data, Count) = (new IntPtr(data), new UIntPtr((uint)count));

        public int Length => checked((int)Count.ToUInt64());

        public ReadOnlySpan<T> AsSpan<T>() where T : unmanaged => new ReadOnlySpan<T>(Data.ToPointer(), Length);

        // A span over the library's own memory would dangle once its world was collected.
        public ReadOnlySpan<T> CopyTo<T>(ref T[] buffer) where T : unmanaged
        {
            if (buffer == null || buffer.Length < Length) buffer = new T[Length + Length / 2 + 16];
            AsSpan<T>().CopyTo(buffer);
            return new ReadOnlySpan<T>(buffer, 0, Length);
        }
    }

    internal static unsafe partial class Convert
    {
        private const int LongestRemembered = 256;
        private const int Ways = 4;

        // Events repeat a few names, so the latest are remembered by their hashes, and make no garbage.
        [ThreadStatic] private static string[] recent;

        public static byte FromBool(bool value) => value ? (byte)1 : (byte)0;

        public static bool ToBool(byte value) => value != 0;

        public static UIntPtr FromSize(long value) => new UIntPtr(checked((ulong)value));

        public static long ToSize(UIntPtr value) => (long)value.ToUInt64();

        public static IntPtr FromText(string value)
        {
            if (string.IsNullOrEmpty(value)) return IntPtr.Zero;
            if (value.Contains('\0')) throw new ArgumentException("Text may not have a NUL in it.", nameof(value));
            int count = Encoding.UTF8.GetByteCount(value);
            var bytes = (byte*)Scope.Allocate(count + 1L);
            bytes[Encoding.UTF8.GetBytes(value, new Span<byte>(bytes, count))] = 0;
            return new IntPtr(bytes);
        }

        public static string ToText(IntPtr value)
        {
            var bytes = (byte*)value;
            int count = 0;
            uint hash = 0;
            for (; bytes != null && bytes[count] != 0; ++count) hash = unchecked((hash ^ bytes[count]) * 16777619);
            if (count == 0) return "";
            if (count > LongestRemembered) return Encoding.UTF8.GetString(bytes, count);
            Span<char> text = stackalloc char[LongestRemembered];
            text = text.Slice(0, Encoding.UTF8.GetChars(new ReadOnlySpan<byte>(bytes, count), text));
            recent ??= new string[1024 * Ways];
            Span<string> known = recent.AsSpan((int)(hash % 1024) * Ways, Ways);
            foreach (string each in known)
            {
                if (text.SequenceEqual(each.AsSpan())) return each;
            }
            known.Slice(0, Ways - 1).CopyTo(known.Slice(1));
            return known[0] = text.ToString();
        }
    }
}
