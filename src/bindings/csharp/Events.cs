using System;
using System.Runtime.InteropServices;

namespace Npc
{
    /// <summary>What every event has.</summary>
    public interface IEvent
    {
        AgentId Agent { get; }
        ulong UserData { get; }
        ulong Step { get; }
    }

    // One subscription serves all of a world's C# events, and boxes none. It does not keep the world from being
    // collected.
    public sealed unsafe partial class World
    {
        private static readonly Listener Thunk = Hear;
        private bool isListening;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Listener(IntPtr user, NativeEvent* raised);

        [MonoPInvokeCallback(typeof(Listener))]
        private static void Hear(IntPtr user, NativeEvent* raised)
        {
            try
            {
                if (Callbacks.Of<WeakReference<World>>(user).TryGetTarget(out World world)) world.Raise(raised);
            }
            catch (Exception exception)
            {
                Scope.Defer(exception);
            }
        }

        private void Listen()
        {
            if (isListening) return;
            using (Scope.Open())
            {
                NativeCallback callback = Callbacks.Hold(new WeakReference<World>(this), Thunk);
                Scope.Check(Native.npc_world_on_any(Scope.Hold(this), &callback, null));
            }
            isListening = true;
        }
    }

    public sealed unsafe partial class Realm
    {
        private static readonly Listener Thunk = Hear;
        private bool isListening;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Listener(IntPtr user, IntPtr map, NativeEvent* raised);

        [MonoPInvokeCallback(typeof(Listener))]
        private static void Hear(IntPtr user, IntPtr map, NativeEvent* raised)
        {
            try
            {
                if (Callbacks.Of<WeakReference<Realm>>(user).TryGetTarget(out Realm realm)) realm.Raise(map, raised);
            }
            catch (Exception exception)
            {
                Scope.Defer(exception);
            }
        }

        private void Listen()
        {
            if (isListening) return;
            using (Scope.Open())
            {
                NativeCallback callback = Callbacks.Hold(new WeakReference<Realm>(this), Thunk);
                Scope.Check(Native.npc_realm_on_any(Scope.Hold(this), &callback, null));
            }
            isListening = true;
        }
    }
}
