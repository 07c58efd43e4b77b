using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Npc
{
    // What a call borrows until it returns: native memory for its arguments, and its handles and callbacks. Calls nest
    // through callbacks. Once a thread has made its largest call, none allocates.
    internal readonly unsafe struct Scope : IDisposable
    {
        // Of orders inside each other. The library allows far fewer, so one that goes deeper holds itself.
        private const int Deepest = 64;
        private const int BlockBytes = 1 << 16;

        [ThreadStatic] private static State ofThread;

        private readonly int block;
        private readonly long used;
        private readonly int handles;
        private readonly int callbacks;
        private readonly int depth;
        private readonly Exception deferred;

        private Scope(State state)
        {
            (block, used, depth, deferred) = (state.Block, state.Used, state.Depth, state.Deferred);
            (handles, callbacks) = (state.Handles.Count, state.Callbacks.Count);
            state.Deferred = null;
        }

        private static State Current => ofThread ??= new State();

        public static Scope Open() => new Scope(Current);

        public void Dispose()
        {
            State state = Current;
            for (int i = handles; i < state.Handles.Count; ++i) state.Handles[i].DangerousRelease();
            for (int i = callbacks; i < state.Callbacks.Count; ++i) Callbacks.Release(state.Callbacks[i]);
            state.Handles.RemoveRange(handles, state.Handles.Count - handles);
            state.Callbacks.RemoveRange(callbacks, state.Callbacks.Count - callbacks);
            (state.Block, state.Used, state.Depth, state.Deferred) = (block, used, depth, deferred);
        }

        public static void* Allocate(long bytes)
        {
            State state = Current;
            bytes = (bytes + 7) & ~7L;
            for (; ; ++state.Block, state.Used = 0)
            {
                if (state.Block == state.Blocks.Count)
                {
                    long size = Math.Max(2 * bytes, BlockBytes);
                    state.Blocks.Add((Marshal.AllocHGlobal(new IntPtr(size)), size));
                }
                (IntPtr start, long capacity) = state.Blocks[state.Block];
                if (state.Used + bytes > capacity) continue;
                state.Used += bytes;
                return (byte*)start + state.Used - bytes;
            }
        }

        public static NativeList Copy<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            void* data = Allocate((long)values.Length * sizeof(T));
            values.CopyTo(new Span<T>(data, values.Length));
            return new NativeList(data, values.Length);
        }

        // Each is a pointer to its key, and then a value that is made of pointers.
        public static NativeList Entries<T, TNative>(Dictionary<string, T> map, Func<T, TNative> convert)
            where TNative : unmanaged
        {
            if (map == null) return default;
            int stride = sizeof(IntPtr) + sizeof(TNative);
            var data = (byte*)Allocate((long)map.Count * stride);
            byte* entry = data;
            foreach (KeyValuePair<string, T> pair in map)
            {
                *(IntPtr*)entry = Convert.FromText(pair.Key);
                *(TNative*)(entry + sizeof(IntPtr)) = convert(pair.Value);
                entry += stride;
            }
            return new NativeList(data, map.Count);
        }

        public static IntPtr Hold(Handle handle)
        {
            if (handle == null) return IntPtr.Zero;
            bool isHeld = false;
            handle.DangerousAddRef(ref isHeld);
            Current.Handles.Add(handle);
            return handle.DangerousGetHandle();
        }

        public static void ReleaseLater(IntPtr callback) => Current.Callbacks.Add(callback);

        public static void Descend()
        {
            if (++Current.Depth > Deepest) throw new ArgumentException("The order is nested too deeply, or holds itself.");
        }

        public static void Ascend() => --Current.Depth;

        // An exception must not unwind the library, so it waits until the library has returned.
        public static void Defer(Exception exception) => Current.Deferred ??= exception;

        public static void Check(int status)
        {
            if (Current.Deferred != null) ExceptionDispatchInfo.Throw(Current.Deferred);
            if (status == 0) return;
            string message = Marshal.PtrToStringUTF8(Native.ErrorMessage());
            if (status < 0) throw new InvalidOperationException(message);
            throw new NpcException((ErrorCode)(status - 1), message);
        }

        private sealed class State
        {
            public readonly List<(IntPtr Start, long Bytes)> Blocks = new List<(IntPtr, long)>();
            public readonly List<Handle> Handles = new List<Handle>();
            public readonly List<IntPtr> Callbacks = new List<IntPtr>();
            public int Block;
            public long Used;
            public int Depth;
            public Exception Deferred;

            ~State()
            {
                foreach ((IntPtr start, _) in Blocks) Marshal.FreeHGlobal(start);
            }
        }
    }
}
